# Needs your copy of the image, and a key:
#   kubectl create secret generic calltheme --from-literal=api-key=...
# It serves the demo models until you mount a volume of your own and set CALLTHEME_MODELS.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: calltheme
spec:
  selector:
    matchLabels: {app: calltheme}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app: calltheme}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise set CALLTHEME_* variables of its own.
      enableServiceLinks: false
      # The drain delay and drain timeout together, and a little more.
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: calltheme}
      containers:
        - name: calltheme
          image: calltheme:0.1.0
          ports:
            - {name: http, containerPort: 8080}
          env:
            - name: CALLTHEME_API_KEY
              valueFrom:
                secretKeyRef: {name: calltheme, key: api-key}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 3
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            failureThreshold: 2
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: calltheme
spec:
  selector: {app: calltheme}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: calltheme
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: calltheme}
  minReplicas: 3
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: calltheme
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: calltheme}
